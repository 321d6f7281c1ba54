"""The 950's vector functions. Each `ave.hir` operation of the IR becomes a Reg:: call."""
