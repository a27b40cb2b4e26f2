# The demo's Sigma rules. A new version of picket may replace this file, so keep your own in another.
title: SSH login after many failures from the same address
id: 3f0a6c52-91d4-4b7e-a2c8-5d17e04b9a31
author: picket
level: critical
tags: [attack.credential-access, attack.t1110]
correlation:
  type: temporal_ordered
  rules: [ssh_guessing, ssh_password_accepted]
  group-by: [source.ip, host.name]
  timespan: 30m
---
title: Many failed SSH logins from one address
id: 7b2e91d0-4c6a-4f35-8e19-c0a4d63f7b52
name: ssh_guessing
author: picket
correlation:
  type: event_count
  rules: [ssh_password_refused]
  group-by: [source.ip, host.name]
  timespan: 10m
  condition: {gte: 100}
---
title: SSH password refused on a bastion
id: c94d17a8-20bf-4e63-b7d5-6e8f31a2c073
name: ssh_password_refused
author: picket
logsource: {product: linux, service: sshd}
detection:
  refused:
    host.name|startswith: jump-
    event.action: ssh_password
    event.outcome: failure
  condition: refused
---
title: SSH password accepted
id: e1587f3b-6d92-40ac-9f46-2b7c85d0e194
name: ssh_password_accepted
author: picket
logsource: {product: linux, service: sshd}
detection:
  accepted:
    event.action: ssh_password
    event.outcome: success
  condition: accepted
---
title: Shell runs a command that it decodes from base64
id: 52c8e4f7-a3b1-4d09-86fe-91d2b7a4c615
author: picket
level: high
tags: [attack.defense-evasion, attack.t1027]
logsource: {product: linux, category: process_creation}
detection:
  decodes:
    CommandLine|contains: [base64 -d, base64 --decode]
  runs:
    CommandLine|contains: ['eval ', '| sh', '| bash']
  condition: decodes and runs
---
title: Download into a temporary folder
id: 8d6b03e9-5f74-4a28-b1c3-47e9a0f5d286
author: picket
level: high
tags: [attack.command-and-control, attack.t1105]
logsource: {product: linux, category: process_creation}
detection:
  fetches:
    CommandLine|startswith: ['curl ', 'wget ']
    CommandLine|contains: [' /tmp/', ' /var/tmp/', ' /dev/shm/']
  condition: fetches
---
title: Script written to a hidden temporary folder
id: a47f52c1-08e6-4b9d-93a0-d5c61e8b2f47
author: picket
level: medium
tags: [attack.defense-evasion, attack.t1564.001]
logsource: {product: linux, category: file_event}
detection:
  hidden:
    TargetFilename|startswith: [/tmp/., /var/tmp/., /dev/shm/.]
    TargetFilename|endswith: [.sh, .pl, .py]
  condition: hidden
---
title: DNS lookup of a long hexadecimal name
id: 1e93b8d6-c25a-47f1-ad84-0b3f79c6e5a8
author: picket
level: medium
tags: [attack.exfiltration, attack.t1048]
logsource: {category: dns}
detection:
  encoded:
    query|re: '^[0-9a-f]{24,}\.'
  condition: encoded
