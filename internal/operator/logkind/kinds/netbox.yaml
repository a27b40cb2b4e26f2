about: NetBox's devices, addresses and networks.
