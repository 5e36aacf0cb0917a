def maior(v):
    return max(v)
