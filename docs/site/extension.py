"""A Griffe extension that shows tables and rules in the reference as users meet them."""

import griffe


class AsUsed(griffe.Extension):
    """Corrects what Griffe, which reads the source without running it, makes of credalsim's own descriptors."""

    def on_class(self, *, cls, **_):
        """Make each `cached_frame` a property, and leave a rule only the keys that a scenario gives it."""
        for name, member in list(cls.members.items()):
            if member.is_function and any(str(own.value) == "cached_frame" for own in member.decorators):
                table = griffe.Attribute(
                    name, lineno=member.lineno, annotation=member.returns, docstring=member.docstring
                )
                table.labels.add("property")
                cls.set_member(name, table)
        if any(base.name == "Rule" for base in cls.mro()):
            for key in cls.parameters:
                if isinstance(key.default, griffe.ExprCall):
                    # The docstring gives the default, and the annotation is of the array that the key becomes.
                    key.default = key.annotation = None
            for name in set(cls.members) - {"__init__"}:
                cls.del_member(name)
