problem_format_version: 2025-09
type: scoring
name:
  en: Clothesline
  pt-BR: Varal
uuid: bccc48c9-2c76-4bd5-872d-c5de290eaa94
limits:
  time_limit: 1
  memory: 256
keywords: [constructive, greedy]
