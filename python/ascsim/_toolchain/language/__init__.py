"""Warns of C++ that builds here, but that a device's compiler would refuse or read differently."""
