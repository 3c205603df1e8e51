import os

import pytest

from handrail.base import files
from handrail.effects.contents import File
from handrail.host import mentions
from handrail.redaction.known import env_files

OF_THE_KERNEL = "/proc/self/status"


@pytest.mark.skipif(not os.path.isfile(OF_THE_KERNEL), reason="needs /proc")
def test_a_file_of_the_kernel_is_never_read():
    assert files.read_text(OF_THE_KERNEL, 1 << 20) == ""
    assert list(File(OF_THE_KERNEL, None).contents()) == []
    assert env_files.read(OF_THE_KERNEL) == ("", True)
    assert mentions.read_lines(OF_THE_KERNEL) == ""
