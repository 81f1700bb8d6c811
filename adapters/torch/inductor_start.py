"""The slow parts of Inductor's first compile, which a workers' parent does once for them all."""

import torch._inductor.compile_fx
import torch._inductor.cpu_vec_isa

torch._inductor.cpu_vec_isa.valid_vec_isa_list()
