program plain;
var
  box: array[0..2499] of longint;
  corners: array[0..3] of longint;
  n, i, turns: longint;
begin
  read(n);
  for i := 0 to n * n - 1 do read(box[i]);
  corners[0] := box[0]; corners[1] := box[n - 1];
  corners[2] := box[n * n - 1]; corners[3] := box[n * n - n];
  turns := 0;
  for i := 1 to 3 do if corners[i] < corners[turns] then turns := i;
  writeln(turns)
end.
