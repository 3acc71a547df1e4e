extends RefCounted
# Keeps a world's engine in step with the scene's bodies, CSG shapes, GridMaps and viewports.

const Materials := preload("materials.gd")
const Shapes := preload("shapes.gd")
const LEAST_WALL := 1.0  # Metres. Smaller rigid bodies hide nothing, and would keep the rays busy.
const MOST_CONTACTS := 4
const NEAR := 0.1  # Metres outside a body within which a sound is still that body's own.
# Godot signals few changes to a collider, so colliders are compared in turn: this many shapes, or thousands of cells,
# in a frame.
const CHECKS_A_FRAME := 4

var _level := KnellLevel.new()
var _world: KnellWorld3D
var _engine: KnellEngine
var _materials: Materials
var _signatures: Dictionary[Node3D, int] = {}
var _waiting: Dictionary[Node3D, bool] = {}
var _built: Dictionary[Node3D, bool] = {}  # CSG and GridMaps, which games edit, get every fourth check.
var _to_check: Array = []
var _built_to_check: Array = []
var _checks_left := 0.0
var _edits: Dictionary[int, int] = {}  # How often each shape has been changed, by its instance id.
var _noisy: Dictionary[RigidBody3D, bool] = {}
var _viewports: Array[Viewport] = []


func _init(world: KnellWorld3D, engine: KnellEngine, materials: Materials) -> void:
	_world = world
	_engine = engine
	_materials = materials
	engine.open(_level)
	world.get_tree().node_added.connect(_on_added)
	world.get_tree().node_removed.connect(_on_removed)
	_scan(world.get_tree().root)


func close() -> void:
	_world.get_tree().node_added.disconnect(_on_added)
	_world.get_tree().node_removed.disconnect(_on_removed)


func refresh(collider: Node3D) -> void:
	if collider and collider.is_inside_tree():
		_on_added(collider)


func update() -> void:
	_checks_left = minf(_checks_left + CHECKS_A_FRAME, CHECKS_A_FRAME)
	for turn in CHECKS_A_FRAME:
		if _checks_left > 0.0 and turn == 0:
			_check_next(_built_to_check, _built)
		elif _checks_left > 0.0:
			_check_next(_to_check, _signatures)
	for id: int in _level.switched():
		_on_added(instance_from_id(id) as Node)
	read_waiting()
	_level.follow()


# The AudioListener3D or camera of each viewport that listens to this world.
func listeners() -> Array[Node3D]:
	var ears: Array[Node3D] = []
	var silent: Array[Node3D] = []
	for viewport in _viewports:
		var own: Node3D = viewport.get_audio_listener_3d()
		if not own:
			own = viewport.get_camera_3d()
		if own and viewport.find_world_3d() == _world.get_world_3d():
			(ears if viewport.audio_listener_enable_3d else silent).append(own)
	return ears if ears else silent.slice(0, 1)


# The body that holds `node` and has `point` in one of its solid shapes, which must not muffle what is there. Or 0.
func body_at(point: Vector3, node: Node) -> int:
	while node and node.is_inside_tree():
		var body := node as PhysicsBody3D
		if body:
			for part: Array in _shapes_of(body):
				var shape: Shape3D = part[0]
				var transform: Transform3D = part[1]
				var bounds := Shapes.solid_bounds(shape)
				if bounds.has_volume() and bounds.grow(NEAR).has_point(transform.affine_inverse() * point):
					return body.get_instance_id()
		node = node.get_parent()
	return 0


func report_contacts(delta: float) -> void:
	read_waiting()
	for body in _noisy:
		if body.sleeping or body.freeze:
			continue
		var state := PhysicsServer3D.body_get_direct_state(body.get_rid())
		if not state:
			continue
		for index in state.get_contact_count():
			# These velocities are from before the solver, and hold one tick of gravity even at rest.
			var carried := state.get_contact_collider_velocity_at_position(index)
			var velocity := state.get_contact_local_velocity_at_position(index) - carried
			var other := state.get_contact_collider_object(index) as RigidBody3D
			if not other or other.sleeping or other.freeze:
				velocity -= state.total_gravity * delta
			elif other.get_instance_id() < body.get_instance_id() and _noisy.has(other):
				continue  # It reports the pair.
			var point := state.get_contact_collider_position(index)
			var spin := state.angular_velocity.cross(point - state.transform.origin - state.center_of_mass)
			var normal := state.get_contact_local_normal(index)
			var other_id := state.get_contact_collider_id(index)
			_engine.contact(body.get_instance_id(), other_id, point, normal, velocity, velocity - spin, carried)


func _check_next(queue: Array, colliders: Dictionary) -> void:
	if queue.is_empty():
		queue.append_array(colliders.keys())
	var next: Variant = queue.pop_back()
	if is_instance_valid(next) and _signatures.has(next):
		var collider: Node3D = next
		if _signatures[collider] != _signature_of(collider):
			_waiting[collider] = true


func _scan(node: Node) -> void:
	if node.is_inside_tree():
		_on_added(node)
		for child in node.get_children(true):
			_scan(child)


func _on_added(node: Node) -> void:
	if node is Viewport and node not in _viewports:
		_viewports.append(node)
	elif node is CSGShape3D:
		_queue_csg.call_deferred(node.get_instance_id())  # Godot builds its mesh in a deferred call too.
	elif node is StaticBody3D or node is RigidBody3D or node is GridMap:
		_waiting[node as Node3D] = true
	elif node is CollisionShape3D or node is CollisionPolygon3D:
		_on_added(node.get_parent() as PhysicsBody3D)


func _queue_csg(id: int) -> void:
	var csg := instance_from_id(id) as CSGShape3D
	while csg and not csg.is_root_shape():
		csg = csg.get_parent() as CSGShape3D
	if csg and csg.is_inside_tree():
		_waiting[csg] = true


func _on_removed(node: Node) -> void:
	if node is Viewport:
		_viewports.erase(node)
	elif node is CollisionShape3D or node is CollisionPolygon3D:
		_on_added(node.get_parent() as PhysicsBody3D)
	elif node is Node3D:
		_forget(node as Node3D)


func _on_shape_changed(id: int) -> void:
	_edits[id] = _edits.get(id, 0) + 1


func _forget(collider: Node3D) -> void:
	_waiting.erase(collider)
	if _signatures.erase(collider):
		_built.erase(collider)
		_level.remove(collider.get_instance_id())
		_engine.forget(collider.get_instance_id())
		if collider is RigidBody3D:
			_noisy.erase(collider)


func read_waiting() -> void:
	if _waiting.is_empty():
		return
	var checks_left := _checks_left
	for collider: Node3D in _waiting.keys():
		var csg := collider as CSGShape3D
		_forget(collider)
		var is_here := collider.is_inside_tree() and collider.get_world_3d() == _world.get_world_3d()
		if not is_here or (csg and not csg.is_root_shape()):
			continue
		_signatures[collider] = _signature_of(collider)
		var is_wall := _layers_of(collider) & _world.wall_mask != 0
		if collider is PhysicsBody3D:
			_read_body(collider as PhysicsBody3D, is_wall)
			continue
		_built[collider] = true
		if is_wall:
			_level.begin_piece(collider.get_instance_id())
			if csg:
				_read_csg(csg)
			else:
				_read_grid(collider as GridMap)
			_level.end_piece(collider.get_instance_id())
	_checks_left = checks_left


static func _layers_of(collider: Node3D) -> int:
	return 0 if collider.get("use_collision") == false else collider.get("collision_layer")


# Changes with all that is read of it, but for its place. It uses up checks.
func _signature_of(collider: Node3D) -> int:
	var facts: Array = [
		_layers_of(collider), _world.wall_mask, _world.impact_mask, collider.get_meta(Materials.KEY, ""),
		collider.global_basis.get_scale().snappedf(0.01), collider.get("mass"), collider.get("physics_material_override"),
	]
	_checks_left -= 1.0
	if collider is CSGShape3D:
		facts.append(str((collider as CSGShape3D).get_meshes()))  # The text has the mesh's id. Its address may be reused.
	elif collider is GridMap:
		var grid := collider as GridMap
		var cells: PackedInt32Array = grid.get("data")["cells"]  # As a scene stores them: three numbers each.
		facts.append_array([grid.mesh_library, grid.cell_size, cells])
		_checks_left -= cells.size() / 3000.0
	else:
		var parts := _shapes_of(collider as PhysicsBody3D)
		for part: Array in parts:
			var shape: Shape3D = part[0]
			var holder: Node3D = part[2]
			facts.append_array([shape.get_instance_id(), _edits.get(shape.get_instance_id(), 0), holder.scale.snappedf(0.01)])
			var on_changed := _on_shape_changed.bind(shape.get_instance_id())
			if not shape.changed.is_connected(on_changed):
				shape.changed.connect(on_changed)
		_checks_left -= maxi(parts.size() - 1, 0)
	return facts.hash()


# Each shape that is on: it, its transform into the world, and the node that it moves with.
static func _shapes_of(body: PhysicsBody3D) -> Array[Array]:
	var parts: Array[Array] = []
	for id in body.get_shape_owners():
		if not body.is_shape_owner_disabled(id):
			var holder := body.shape_owner_get_owner(id) as Node3D
			var transform := body.global_transform * body.shape_owner_get_transform(id)
			if holder and holder != body and holder.is_inside_tree():
				transform = holder.global_transform
			else:
				holder = body
			for index in body.shape_owner_get_shape_count(id):
				parts.append([body.shape_owner_get_shape(id, index), transform, holder])
	return parts


func _read_body(body: PhysicsBody3D, is_wall: bool) -> void:
	for node: Node in body.get_children(true) + [body]:
		if node == body or node is CollisionShape3D:
			_level.watch(body.get_instance_id(), node.get_instance_id())
	var parts := _shapes_of(body)
	var rigid := body as RigidBody3D
	var bounds := _bounds_of(body, parts) if rigid else AABB()
	var size := bounds.size
	var material := _materials.find(body, [parts[0][2]] if parts.size() == 1 else [])
	if material == Materials.UNKNOWN:
		material = _guess(rigid, size)
	# One that cannot tip over is a character: it leans on walls, and only its footsteps should sound.
	if rigid and (rigid.lock_rotation or (rigid.axis_lock_angular_x and rigid.axis_lock_angular_z)):
		if parts.any(func(part: Array) -> bool: return part[0] is CapsuleShape3D):
			return
	if material != Materials.NONE:
		var shape: Shape3D = parts[0][0] if parts.size() == 1 else null
		var mass := rigid.mass if rigid else 0.0
		_engine.set_body(body.get_instance_id(), material, mass, Shapes.form_of(shape), bounds.position, bounds.end)
		if rigid and rigid.collision_layer & _world.impact_mask:
			_noisy[rigid] = true
			if rigid.max_contacts_reported == 0:
				PhysicsServer3D.body_set_max_contacts_reported(rigid.get_rid(), MOST_CONTACTS)
	if not is_wall or (rigid and size[size.max_axis_index()] < LEAST_WALL):
		return
	for part in parts:
		var shape: Shape3D = part[0]
		var transform: Transform3D = part[1]
		var holder: Node3D = part[2]
		var own := _materials.find(body, [holder]) if parts.size() > 1 else material
		if own == Materials.UNKNOWN:
			own = material
		if own != Materials.NONE:
			_level.begin_piece(holder.get_instance_id())
			Shapes.add(_level, shape, transform, own)
			_level.end_piece(body.get_instance_id())


static func _bounds_of(body: PhysicsBody3D, parts: Array[Array]) -> AABB:
	var into_body := body.global_transform.orthonormalized().inverse()
	var bounds := AABB()
	for part in parts:
		var shape: Shape3D = part[0]
		var transform: Transform3D = part[1]
		var own := into_body * transform * Shapes.solid_bounds(shape)
		bounds = bounds.merge(own) if bounds.has_volume() else own
	return bounds


static func _guess(rigid: RigidBody3D, size: Vector3) -> int:
	if not rigid:
		return KnellEngine.guess_by_traits(0.0, 0.0, 1.0, 0.0)
	var surface := rigid.physics_material_override if rigid.physics_material_override else PhysicsMaterial.new()
	return KnellEngine.guess_by_traits(rigid.mass, size.x * size.y * size.z, surface.friction, surface.bounce)


func _wall_material(collider: Node3D, parts: Array) -> int:
	var material := _materials.find(collider, parts)
	return _guess(null, Vector3.ZERO) if material == Materials.UNKNOWN else material


func _read_csg(csg: CSGShape3D) -> void:
	var built := csg.get_meshes()
	if built.is_empty():
		return
	var mesh: ArrayMesh = built[1]
	for surface in mesh.get_surface_count():
		var material := _wall_material(csg, [csg.material_override, mesh.surface_get_material(surface)])
		if material != Materials.NONE:
			var alone := ArrayMesh.new()
			alone.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, mesh.surface_get_arrays(surface))
			_level.add_faces(csg.global_transform, alone.get_faces(), material)


func _read_grid(grid: GridMap) -> void:
	var library := grid.mesh_library
	var items: Dictionary[int, Array] = {}  # Its material, and its shapes and their transforms in turn.
	for item in library.get_item_list() if library else PackedInt32Array():
		var mesh := library.get_item_mesh(item)
		var look := mesh.surface_get_material(0) if mesh and mesh.get_surface_count() > 0 else null
		items[item] = [_wall_material(grid, [library.get_item_name(item), look]), library.get_item_shapes(item)]
	for cell in grid.get_used_cells():
		var item: Array = items.get(grid.get_cell_item(cell), [Materials.NONE, []])
		var material: int = item[0]
		var shapes: Array = item[1]
		var basis := grid.get_cell_item_basis(cell) * grid.cell_scale
		var transform := grid.global_transform * Transform3D(basis, grid.map_to_local(cell))
		for index in range(0, shapes.size() if material != Materials.NONE else 0, 2):
			var shape: Shape3D = shapes[index]
			var offset: Transform3D = shapes[index + 1]
			Shapes.add(_level, shape, transform * offset, material)
