"""Errors that a user can act on. The command line prints them without a traceback."""


class AuthorsentError(ValueError):
    """Base of all our errors."""


class InputError(AuthorsentError):
    """A file or its contents cannot be used."""


class EncodingError(InputError):
    """A file is not in the encoding that it was read with."""


class SettingError(AuthorsentError):
    """A setting is outside its range."""


class ModelError(AuthorsentError):
    """A saved model is damaged or too new."""


class NotTrainedError(AuthorsentError):
    """A component was asked to predict before training."""


class ClusterError(AuthorsentError):
    """A Dask cluster cannot be used."""
