// A JS1k entry: a is the canvas, and c its context.
(draw = (ms) => {
  requestAnimationFrame(draw);
  c.fillStyle = `hsl(${ms / 50} 60% 20%)`;
  c.fillRect(0, 0, a.width, a.height);
})(0);
