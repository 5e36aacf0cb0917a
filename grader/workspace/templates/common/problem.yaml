problem_format_version: 2025-09
type: $type
name:
  $language: $title
uuid: $uuid  # Tells this problem from all others. Keep it.
limits:
  time_limit: 1  # seconds
  memory: 256  # MiB
