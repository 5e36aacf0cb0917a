problem_format_version: 2025-09
type: [pass-fail, interactive]
name:
  en: Pass the Ring
  pt-BR: Passa-anel
uuid: 4aa103c0-e8b6-4593-a624-db08ce09eb51
limits:
  time_limit: 1
  memory: 256
keywords: [ad hoc, interactive]
