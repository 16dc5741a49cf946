import random

from foldwise.cli.main import main


def test_the_order_of_a_files_columns_changes_nothing(tmp_path, capsys):
    draw = random.Random(0)
    rows = [["a", "b", "c", "y"], *([draw.randrange(n) for n in (9, 9, 9, 2)] for _ in range(40))]
    outputs = []
    for order in (slice(None), slice(None, None, -1)):
        path = tmp_path / "rows.csv"
        path.write_text("".join(",".join(map(str, row[order])) + "\n" for row in rows))
        assert main(["cv", str(path), "--target", "y", "--json"]) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]
