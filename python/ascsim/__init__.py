"""A cycle-approximate simulator of the Ascend NPU's vector core."""
