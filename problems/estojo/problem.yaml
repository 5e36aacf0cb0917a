problem_format_version: 2025-09
type: pass-fail
name:
  en: Jewellery Case
  pt-BR: Estojo de Joias
uuid: 74599628-89fe-47bb-9c49-3edc168319f7
credits:
  authors: Ricardo Anido
source: Maratona SBC de Programação 2024, problem E
limits:
  time_limit: 0.1
  time_resolution: 0.1
  memory: 1024
keywords: [ad hoc, matrices]
