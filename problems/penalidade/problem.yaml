problem_format_version: 2025-09
type: scoring
name:
  en: Minimum Penalty
  pt-BR: Penalidade mínima
uuid: f9d65cba-1fee-47c1-a10b-5c0c185579ca
source: OBI 2006, Programação Nível 2, national phase
limits:
  time_limit: 1
  memory: 256
keywords: [dynamic programming, grids, number theory]
