"""A Push interpreter over plain lists. An exact export carries a copy of its source."""
