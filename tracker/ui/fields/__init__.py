"""The fields of a form: their values, options, suggestions and checks.

Two hosts show them: the table (`ui/router/form.py`) and the ordinary screens (`ui/screens/form.py`). A host decides
how a field is drawn and which keys go to it. The fields know nothing of either.
"""

from tracker.ui.fields.base import Field, ShowCondition, always
from tracker.ui.fields.picked import FlagField, Option, OptionSource, PickField
from tracker.ui.fields.typed import NumberField, TextField, TypedField

__all__ = [
    "Field",
    "FlagField",
    "NumberField",
    "Option",
    "OptionSource",
    "PickField",
    "ShowCondition",
    "TextField",
    "TypedField",
    "always",
]
