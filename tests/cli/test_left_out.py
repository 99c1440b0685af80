import shutil
from pathlib import Path

import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs import ReadOptions, select_files

OUTPUTS = {
    **{format: f"out.{format}" for format in ("jsonl", "csv", "tsv", "parquet", "html")},
    **{"openie": "openie.tsv", "qanom": "qanom.csv", "bank": "bank.jsonl", "view": "view.txt"},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, fast_pipe):
    monkeypatch.chdir(tmp_path)
    for command in ("parse", "annotate"):
        name = f"qanom_seq2seq.cli.commands.{command}.load_parser"
        monkeypatch.setattr(name, lambda args: fast_pipe.parser)
    Path("news").mkdir()
    Path("news/a.txt").write_text("The sale of the mill failed.")


@pytest.mark.parametrize("command", ["parse", "candidates --all-words", "annotate p.db add"])
def test_every_command_says_which_files_it_leaves_out(command, capsys):
    for name in ("photo.jpg", "slides.pptx", "broken.pdf"):
        Path("news", name).write_text("x")
    assert main([*command.split(), "news"]) == 0
    notes = capsys.readouterr().err
    assert f"left out 2 files of no known format, such as {Path('news/photo.jpg')}" in notes
    assert f"left out a document: {Path('news/broken.pdf')} is not a whole PDF" in notes


@pytest.mark.parametrize("format", OUTPUTS)
def test_earlier_output_in_a_folder_is_not_input(format):
    output = Path("news", OUTPUTS[format])
    assert main(["parse", "news", "--format", format, "-o", str(output)]) == 0
    if format != "view":  # All others are known without their journal too.
        shutil.rmtree(output.with_name(f".{output.name}.resume"))
    selection = select_files(["news"], ReadOptions())
    assert selection.files == [Path("news/a.txt")]
    assert selection.notes == [f"left out 1 file of earlier output: {output}"]
    assert select_files([output], ReadOptions()).files == [output]
    Path("news/a.txt").unlink()
    with pytest.raises(InputError, match="no file to read; left out 1 file of earlier output"):
        select_files(["news"], ReadOptions())
