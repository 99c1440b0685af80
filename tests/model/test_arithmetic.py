import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.model import arithmetic
from qanom_seq2seq.model.products import Float32Linear, Int8Linear
from qanom_seq2seq.training.frozen import FrozenLinear

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(
    arithmetic.choose_dtype(None, CPU) != torch.int8, reason="this processor has no AVX2"
)


@pytest.mark.parametrize(
    ("processor", "dtype"),
    [
        ({"cpu_name": "Intel Xeon", "avx2": True, "amx_int8": True}, torch.int8),
        ({"cpu_name": "Intel Celeron", "avx2": False}, torch.float32),
        ({"cpu_name": "AMD EPYC", "avx2": True, "avx_vnni": False}, torch.int8),
        ({"cpu_name": "Neoverse V1", "bf16": True, "i8mm": True}, torch.bfloat16),
        ({"cpu_name": "Neoverse N1", "bf16": False}, torch.float32),
        ({"cpu_name": "Apple M3", "bf16": True}, torch.float32),
    ],
)
def test_the_processor_decides(monkeypatch, processor, dtype):
    monkeypatch.setattr(arithmetic, "processor", lambda: processor)
    assert arithmetic.choose_dtype("auto", CPU) == dtype
    assert arithmetic.choose_dtype(torch.float32, CPU) == torch.float32
    if dtype != torch.int8:
        with pytest.raises(InputError, match="int8 needs"):
            arithmetic.choose_dtype("int8", CPU)


@needs_int8
@settings(max_examples=12)
@given(st.sampled_from([1, 15, 16, 17, 512, 530]), st.booleans(), st.integers(0, 99))
@torch.no_grad()
def test_an_int8_row_is_close_and_the_same_in_any_batch(count, bias, seed):
    torch.manual_seed(seed)
    linear = torch.nn.Linear(96, 40, bias)
    linear.weight[:, 0] = linear.weight[0] = 0
    inputs = torch.randn(count, 96) * torch.logspace(-3, 4, count)[:, None]
    inputs[count // 2] = 0
    layer, exact = Int8Linear(linear), linear(inputs)
    together = layer(inputs)
    assert ((together - exact).norm(dim=1) <= 0.03 * exact.norm(dim=1)).all()
    assert torch.equal(layer(inputs[-1:]), together[-1:])


@needs_int8
@torch.no_grad()
def test_a_huge_input_with_tiny_weights_does_not_drown_the_others():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(96, 40, bias=False), torch.randn(20, 96)
    inputs[:, 7] *= 100
    linear.weight[:, 7] /= 100
    exact = linear(inputs)
    assert (Int8Linear(linear)(inputs) - exact).norm() < 0.04 * exact.norm()


@needs_int8
@torch.no_grad()
def test_the_largest_inputs_and_weights_do_not_overflow():
    linear, inputs = torch.nn.Linear(96, 40, bias=False), torch.ones(3, 96)
    linear.weight.fill_(1)
    torch.testing.assert_close(Int8Linear(linear)(inputs), linear(inputs))


@needs_int8
def test_a_frozen_layer_passes_the_gradient_back():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(96, 40), torch.randn(2, 9, 96, requires_grad=True)
    exact, ours = (
        torch.autograd.grad(layer(inputs).square().sum(), inputs)[0]
        for layer in (linear, FrozenLinear(linear))
    )
    assert (ours - exact).norm() < 0.03 * exact.norm()


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch has no oneDNN")
@pytest.mark.parametrize("count", [1, 17, 530])
@torch.no_grad()
def test_the_other_float32_kernel_is_exact(count):
    linear, inputs = torch.nn.Linear(96, 40), torch.randn(2, count, 96)
    torch.testing.assert_close(Float32Linear(linear)(inputs), linear(inputs))
