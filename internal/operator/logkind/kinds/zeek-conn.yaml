about: Zeek's summaries of network connections.
grain: one connection
marks:
  - [id.orig_h, conn_state]
extends: zeek
time: [ts]
utc: true
defaults:
  - [id.orig_h]
  - [id.resp_h]
  - [id.resp_p]
  - [proto]
  - [service]
  - [conn_state]
  - [orig_bytes]
  - [resp_bytes]

fields: |
  orig_bytes | metric | Payload bytes that the opener sent.
  resp_bytes | metric | Payload bytes sent back.
  conn_state | outcome shown | How it ended.
  history | - | Its packets' flags in order; capitals are the opener's.
  orig_pkts resp_pkts | metric | Packets that the opener, or the other end, sent.
  orig_ip_bytes resp_ip_bytes | metric | Bytes that end sent, with headers.
  missed_bytes | metric | Bytes that the sensor did not see.
  local_orig local_resp | - | Whether that end is in the sensor's own networks.

codes:
  - of: [conn_state]
    mean:
      "SF": opened and closed normally
      "S0": unanswered
      "S1": still open
      "S2": only the opener closed
      "S3": only the other end closed
      "REJ": rejected
      "RSTO": reset by the opener
      "RSTR": reset by the other end
      "RSTOS0": unanswered, then reset
      "RSTRH": answered and reset, with no opening seen
      "SH": unanswered, then closed
      "SHR": answered and closed, with no opening seen
      "OTH": start not seen
