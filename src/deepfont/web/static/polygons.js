// The geometry of a run's outline, which has any number of points.

// A classifier's runs have only a box.
export function outlineOf({ polygon, box: [left, top, right, bottom] }) {
  return polygon.length > 2 ? polygon : [[left, top], [right, top], [right, bottom], [left, bottom]];
}

const sides = (polygon) => polygon.map((start, place) => [start, polygon[(place + 1) % polygon.length]]);

// Returns how far a point is from a polygon's edge. The distance is negative outside.
export function depthIn(polygon, [x, y]) {
  let [nearest, inside] = [Infinity, false];
  for (const [[ax, ay], [bx, by]] of sides(polygon)) {
    const [dx, dy] = [bx - ax, by - ay];
    const along = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0), 1);
    nearest = Math.min(nearest, Math.hypot(x - ax - along * dx, y - ay - along * dy));
    if (ay > y !== by > y && x < ax + (dx * (y - ay)) / dy) inside = !inside;
  }
  return inside ? nearest : -nearest;
}

const signedArea = (polygon) => sides(polygon).reduce((sum, [[ax, ay], [bx, by]]) => sum + (ax * by - bx * ay) / 2, 0);

// Returns the height of a long band, whether it is straight or bent.
export function thickness(polygon) {
  const perimeter = sides(polygon).reduce((sum, [[ax, ay], [bx, by]]) => sum + Math.hypot(bx - ax, by - ay), 0);
  return Math.max((2 * Math.abs(signedArea(polygon))) / (perimeter || 1), 1);
}

// Moves each side of a polygon outward by a margin.
export function grown(polygon, margin) {
  const outward = Math.sign(signedArea(polygon));
  const normals = sides(polygon).map(([[ax, ay], [bx, by]]) => {
    const length = outward * Math.hypot(bx - ax, by - ay) || 1;
    return [(by - ay) / length, (ax - bx) / length];
  });
  return polygon.map(([x, y], place) => {
    const [[ux, uy], [vx, vy]] = [normals.at(place - 1), normals[place]];
    const reach = margin / Math.max(1 + ux * vx + uy * vy, 0.5);
    return [x + (ux + vx) * reach, y + (uy + vy) * reach];
  });
}
