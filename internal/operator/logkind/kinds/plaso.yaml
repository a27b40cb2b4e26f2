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
