about: A forensic timeline from Plaso, with the times found in files, registries and logs.
grain: one time of one artefact
marks:
  - [timestamp_desc, parser]
  - [timestamp_desc, datetime, message]
  - [MACB, sourcetype]
time: [datetime, timestamp]
defaults:
  - [timestamp_desc, MACB]
  - [source_long, sourcetype, data_type]
  - [display_name, filename]
  - [message, desc]

fields: |
  datetime | - | The time that was found.
  timestamp_desc MACB | shown | What that time is of, such as a file's creation or last run.
  source source_long sourcetype data_type | - | Kind of artefact.
  parser | - | Parser that read it.
  display_name filename | - | File in which it was found.
  message desc | search shown | What the artefact says.
  hostname host | host | Host that it is from.
  username user | user | Account that it is about.
  sha256_hash | hash | Hash of that file.
  tag | - | Labels that an analysis added.
