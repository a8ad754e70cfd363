import pytest

from push.dialects import DIALECTS


@pytest.fixture(autouse=True, scope="module")
def forget_their_instructions():
    before = {name: set(dialect.words) for name, dialect in DIALECTS.items()}
    yield
    for name, dialect in DIALECTS.items():
        for spelling in dialect.words.keys() - before[name]:
            del dialect.words[spelling]
