"""A sequence-to-sequence generator as a stock T5 folder, which needs only transformers."""

from pathlib import Path

from transformers import GenerationConfig

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.huggingface.staging import draft_of
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.config import ParserConfig, shipped, weights_file
from qanom_seq2seq.model.lora import load_trained, merge_adapters
from qanom_seq2seq.model.seq2seq import Seq2Seq, load_t5

_MOST_PIECES = 512
"""Of a target. Left to itself, `generate` stops after 20."""


def export_t5(folder: str | Path, model: str | Path | None = None) -> None:
    """Write the generator of a model folder or Hub id, or else the shipped one."""
    source = hub.locate(model) if model else shipped("seq2seq")
    config = ParserConfig.read(source).generator
    if config.kind != "seq2seq":
        raise InputError(f"{model} has the pointing generator; only seq2seq is a stock T5")
    with draft_of(Path(folder)) as draft:
        t5 = load_t5(config)
        generator = Seq2Seq(config, base=t5)
        load_trained(generator, weights_file(source, "generator"))
        merge_adapters(generator)
        # flan-t5 loads with this flag set although its output layer is its own.
        t5.config.tie_word_embeddings = t5.lm_head.weight is t5.shared.weight
        t5.config.decoder_start_token_id = generator.opening
        t5.generation_config = GenerationConfig(
            decoder_start_token_id=generator.opening,
            pad_token_id=t5.config.pad_token_id,
            eos_token_id=generator.vocabulary.end,
            max_length=_MOST_PIECES,
        )
        t5.save_pretrained(draft)
        hub.load_tokenizer(config).save(str(draft / "tokenizer.json"))
