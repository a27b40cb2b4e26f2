about: NetBox's devices, addresses and networks.

fields: |
  key | id | Kind and NetBox id.
  name asset | host shown | The asset's name. It need not be unique, and some have none.
  kind | shown | A physical device, or a virtual machine.
  ip | ip shown | Its primary address.
  status | shown | Place in its life cycle; active means in use.
  role | shown | What it is for.
  site | shown | Where it is.
  tenant | shown | Organisation that it belongs to: its owner.
  platform | - | Its operating system.
  cluster | - | Cluster that it runs in.
  description | - | What its keeper wrote about it.
  address | ip shown | An address, with its network's length.
  dns_name | domain shown | Its name in DNS.
  prefix | shown | A range of addresses.
