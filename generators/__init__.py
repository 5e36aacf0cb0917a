"""Tools for problem authors: reproducible test generators and strict input validators.

Ready-made inputs are in the submodules: `from generators import arrays, graphs, grids, strings,
trees`.

Every test starts a new Python with no bytecode cache. So each name is loaded when it is first
asked for, and these modules keep `typing`, `re` and `inspect` out of their run-time imports.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._generate import generate
    from ._grid import lattice_path
    from ._randomness import Random
    from ._reader import Reader
    from ._scanner import InvalidInputError
    from ._validate import validate
else:

    def __getattr__(name):
        home = {
            "InvalidInputError": "_scanner",
            "Random": "_randomness",
            "Reader": "_reader",
            "generate": "_generate",
            "lattice_path": "_grid",
            "validate": "_validate",
        }.get(name)
        if home is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{home}", fromlist=[name]), name)

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = ["InvalidInputError", "Random", "Reader", "generate", "lattice_path", "validate"]
