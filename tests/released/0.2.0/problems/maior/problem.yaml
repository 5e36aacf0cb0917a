problem_format_version: 2025-09
type: scoring
name:
  en: "Maior"
uuid: 38abeba1-418c-4296-b165-57b9cfb5eec7  # Tells this problem from all others. Keep it.
limits:
  time_limit: 1  # seconds
  memory: 256  # MiB
