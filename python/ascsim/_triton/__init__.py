"""Triton kernels: the vendor's compiler lowers them, and ascsim translates its IR to Ascend C."""
