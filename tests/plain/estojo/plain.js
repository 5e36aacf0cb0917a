const [n, ...box] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const corners = [box[0], box[n - 1], box[n * n - 1], box[n * n - n]];
console.log(corners.indexOf(Math.min(...corners)));
