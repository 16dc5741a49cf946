"""Small objects that behave as other libraries' do, where those are too large to install."""

import warnings

import numpy as np


def to_bfloat16(values):
    """float32 numbers rounded to their top 16 bits, ties to even."""
    bits = np.array(values, np.float32).view(np.uint32)
    rounded = (bits + np.uint32(0x7FFF) + ((bits >> 16) & 1)) & np.uint32(0xFFFF0000)
    return np.asarray(rounded).view(np.float32)


class Tensor:
    """As PyTorch's: equal by value, hashed by identity, and often unwilling to be an array."""

    __array_priority__ = 1000

    def __init__(self, values, dtype=None, *, requires_grad=False, device="cpu"):
        self.values = to_bfloat16(values) if dtype == "bfloat16" else np.asarray(values, dtype)
        self.dtype = "bfloat16" if dtype == "bfloat16" else self.values.dtype.name
        self.requires_grad, self.device = requires_grad, device
        self.shape, self.ndim = self.values.shape, self.values.ndim

    def _with(self, **changes):
        names = ("values", "dtype", "requires_grad", "device")
        return Tensor(**{name: getattr(self, name) for name in names} | changes)

    def detach(self):
        return self._with(requires_grad=False)

    def cpu(self):
        return self._with(device="cpu")

    def float(self):
        return self._with(dtype="float32")

    def __array__(self, dtype=None):
        if self.requires_grad:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad")
        if self.dtype == "bfloat16" or self.device != "cpu":
            raise TypeError(f"can't convert {self.dtype} on {self.device}")
        return np.asarray(self.values, dtype)

    def __len__(self):
        return len(self.values)

    def __getitem__(self, index):
        if isinstance(index, np.ndarray) and not index.flags.writeable:
            warnings.warn("The given NumPy array is not writable", stacklevel=2)
        return self._with(values=self.values[index, ...])

    def __iter__(self):
        return (self[row] for row in range(len(self)))

    def __eq__(self, other):
        return Tensor(self.values == getattr(other, "values", other))

    def __bool__(self):
        return bool(self.values)

    def __hash__(self):
        return id(self)


def speaking(protocol, value):
    """An object that offers one of a value's protocols, and nothing else."""

    def forward(self, *args, **kwargs):
        return getattr(value, protocol)(*args, **kwargs)

    return type("Foreign", (), {protocol: forward})()
