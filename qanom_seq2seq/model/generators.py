"""The two kinds of generator."""

from qanom_seq2seq.model.config import GeneratorConfig
from qanom_seq2seq.model.generator import Generator
from qanom_seq2seq.model.seq2seq import Seq2Seq

AnyGenerator = Generator | Seq2Seq


def new_generator(config: GeneratorConfig, dropout: float = 0.0) -> AnyGenerator:
    return (Seq2Seq if config.kind == "seq2seq" else Generator)(config, dropout)
