"""One page for a reviewer: the models are judged, and a template shows the judgement."""
