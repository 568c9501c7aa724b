"""Released pickles of the environments look for `Solitaires` here."""


class Solitaires:
    """Holds the attributes that were pickled, until `gym._v0` has read them."""
