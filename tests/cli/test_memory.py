import pytest
import torch

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.parser.parser import Parser

PARSE = ["parse", "--text", "Sale of eggs"]


@pytest.mark.parametrize("allocate", [torch.empty, bytearray])
def test_too_little_memory_ends_in_one_line(monkeypatch, capsys, allocate):
    monkeypatch.setattr(Parser, "load", lambda *_, **__: allocate(2**60))
    assert main(PARSE) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("qanom: out of memory")


def test_another_fault_keeps_its_traceback(monkeypatch):
    monkeypatch.setattr(Parser, "load", lambda *_, **__: torch.empty(-1))
    with pytest.raises(RuntimeError, match="negative dimension"):
        main(PARSE)
