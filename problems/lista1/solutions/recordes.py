def recordes(saltos):
    records = []
    for jump in saltos:
        if not records or jump > records[-1]:
            records.append(jump)
    return records
