extends RefCounted
# Hands each kind of Shape3D to a KnellLevel.

const SIDES := 12  # Of a round shape.
const BOUNDARY_SIZE := Vector3(4000, 1, 4000)  # Metres of an endless plane.


static func add(level: KnellLevel, shape: Shape3D, transform: Transform3D, material: int) -> void:
	if shape is BoxShape3D:
		level.add_box(transform, (shape as BoxShape3D).size, material)
	elif shape is ConcavePolygonShape3D:
		level.add_faces(transform, (shape as ConcavePolygonShape3D).get_faces(), material)
	elif shape is HeightMapShape3D:
		var map := shape as HeightMapShape3D
		level.add_heights(transform, map.map_data, map.map_width, material)
	elif shape is WorldBoundaryShape3D:
		var plane := (shape as WorldBoundaryShape3D).plane.normalized()
		var centre := plane.get_center() - plane.normal * BOUNDARY_SIZE.y / 2
		level.add_box(transform * Transform3D(Basis(Quaternion(Vector3.UP, plane.normal)), centre), BOUNDARY_SIZE, material)
	else:
		level.add_hull(transform, _points_of(shape), material)


# The engine's number for how it rings: as a box, a sphere or a cylinder.
static func form_of(shape: Shape3D) -> int:
	if shape is SphereShape3D:
		return 2
	return 3 if shape is CylinderShape3D or shape is CapsuleShape3D else 1


# The box round a convex shape. It is empty for a hollow one, which has no inside.
static func solid_bounds(shape: Shape3D) -> AABB:
	var size := Vector3.ZERO
	if shape is BoxShape3D:
		size = (shape as BoxShape3D).size
	elif shape is ConvexPolygonShape3D:
		var points := _points_of(shape)
		var bounds := AABB(points[0], Vector3.ZERO) if points else AABB()
		for point in points:
			bounds = bounds.expand(point)
		return bounds
	elif "radius" in shape:
		var radius: float = shape.get("radius")
		var height: float = shape.get("height") if "height" in shape else 2 * radius
		size = Vector3(2 * radius, height, 2 * radius)
	return AABB(-size / 2, size)


static func _points_of(shape: Shape3D) -> PackedVector3Array:
	if shape is ConvexPolygonShape3D:
		return (shape as ConvexPolygonShape3D).points
	var points := PackedVector3Array()
	var half := solid_bounds(shape).size / 2
	if half.x == 0.0:
		return points
	# A sphere and a capsule end in domes, and a cylinder ends flat.
	var dome := 0.0 if shape is CylinderShape3D else half.x
	for latitude: float in [0.0, PI / 6, PI / 3] if dome else [0.0]:
		for side in SIDES:
			var ring := Vector2.from_angle(TAU * side / SIDES) * half.x * cos(latitude)
			var height := half.y - dome + dome * sin(latitude)
			points.append_array([Vector3(ring.x, height, ring.y), Vector3(ring.x, -height, ring.y)])
	points.append_array([Vector3(0, half.y, 0), Vector3(0, -half.y, 0)])
	return points
