program plain;
uses math;
var
  board, best: array[0..1000, 0..1000] of longint;
  n, i, j: longint;

function fewest(prime: longint): longint;
var i, j, value: longint;
begin
  for i := 0 to n do for j := 0 to n do best[i, j] := 1000000000;
  best[0, 1] := 0;
  for i := 1 to n do
    for j := 1 to n do
      if board[i, j] <> 0 then
      begin
        best[i, j] := min(best[i - 1, j], best[i, j - 1]);
        value := board[i, j];
        while value mod prime = 0 do begin value := value div prime; inc(best[i, j]) end
      end;
  fewest := best[n, n]
end;

begin
  read(n);
  for i := 1 to n do for j := 1 to n do read(board[i, j]);
  writeln(min(fewest(2), fewest(5)))
end.
