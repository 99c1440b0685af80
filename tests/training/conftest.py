import shutil

import pytest
import torch
import transformers
from huggingface_hub import hf_hub_download

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.formats.qanom_csv import write_qanom_csv
from qanom_seq2seq.model.config import ParserConfig, shipped


@pytest.fixture(scope="session")
def tiny_bases(tmp_path_factory):
    """Arguments that name a BERT and a T5 of a few thousand weights, with the real tokenizers."""
    torch.manual_seed(0)
    bert = transformers.BertConfig(
        hidden_size=32, intermediate_size=32, num_attention_heads=2, num_hidden_layers=1
    )
    t5 = transformers.T5Config(d_model=32, d_kv=8, d_ff=32, num_heads=2, num_layers=1)
    arguments = []
    for part, architecture in {"detector": bert, "generator": t5}.items():
        folder, real = (
            tmp_path_factory.mktemp(part),
            getattr(ParserConfig.read(shipped("fast")), part),
        )
        transformers.AutoModel.from_config(architecture).save_pretrained(folder)
        shutil.copy(hf_hub_download(real.base, "tokenizer.json", revision=real.revision), folder)
        arguments += [f"--{part}-base", str(folder), f"--{part}-batch-size", "8"]
    return arguments


@pytest.fixture(scope="session")
def annotated(data_dir, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "annotated.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        write_qanom_csv([s for s in load_qanom("train") if len(s.tokens) < 20][:30], file)
    return str(path)
