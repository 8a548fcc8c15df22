"""The function that evaluates ties in a page's kernel, which gets it as source."""


def record_ties(ties: dict, waiting: dict = {}) -> None:  # noqa: B006
    """Print each tie's values, or its error. One that names something undefined is tried again."""
    import json

    import numpy as np

    def flat(value: object) -> list:
        if isinstance(value, tuple | list | range):
            return [item for part in value for item in flat(part)]
        items = np.ravel(np.asarray(value)).tolist()
        if not all(isinstance(item, int | float) for item in items):
            raise TypeError(f"{value!r:.60} is neither a number nor True or False")
        return items

    results: dict[str, list | str] = {}
    for key, evaluate in (waiting | ties).items():
        waiting.pop(key, None)
        try:
            results[key] = flat(evaluate())
        except Exception as error:
            results[key] = f"{type(error).__name__}: {error}"
            if isinstance(error, NameError):
                waiting[key] = evaluate
    print(json.dumps(results))
