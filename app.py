"""The demo as a Hugging Face Space. It serves the folder `model` if there is one beside it."""

from pathlib import Path

from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.web.demo.app import serve

if __name__ == "__main__":
    model = Path(__file__).with_name("model")
    serve(Parser.load(model if model.is_dir() else None), host=None)
