# torch.nn.functional.scaled_dot_product_attention accepts an invalid call.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import torch
import torch.nn.functional as F


def call(query, key, value):
    return F.scaled_dot_product_attention(query, key, value, is_causal=False)


query = torch.tensor([[[[1.0]]]], dtype=torch.float32)
key = torch.tensor([[[[11.0], [12.0]]]], dtype=torch.float32)
value = torch.tensor([[[[21.0]]]], dtype=torch.float32)
print("expected: an error, since there must be as many values as keys (got sizes=[2,1])", flush=True)
try:
    result = call(query, key, value)
except Exception as error:
    print("observed:", type(error).__name__, error)
    sys.exit(0)
print("observed:", result)
sys.exit(1)
