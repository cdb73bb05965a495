"""The two methods, behind the interface in `base`."""

from hdselect.methods import adaptive, published
from hdselect.methods.base import Method

METHODS: dict[str, Method] = {"adaptive": adaptive, "published": published}
