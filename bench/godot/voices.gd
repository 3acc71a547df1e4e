extends Node3D
# Processor time of moving voices in real time, on all threads: KnellPlayer3D among walls and swinging doors, beside
# AudioStreamPlayer3D with a reverb bus. The same scene with silent nodes is taken off both. A GLB file may be named as
# the level.

const VOICES := 128
const SECONDS := 4.0
const ROUNDS := 3
const ROOM := 8.0  # Metres. There are four by four.

var _noise := AudioStreamWAV.new()
var _camera := Camera3D.new()
var _doors: Array[Node3D] = []
var _movers: Array[Node3D] = []
var _places := PackedVector3Array()
var _time := 0.0


func _ready() -> void:
	Engine.max_fps = 60
	seed(1)
	var data := PackedByteArray()
	data.resize(2 * 88200)
	for i in 88200:
		data.encode_s16(2 * i, randi_range(-300, 300))
	_noise.format = AudioStreamWAV.FORMAT_16_BITS
	_noise.data = data
	_noise.loop_mode = AudioStreamWAV.LOOP_FORWARD
	_noise.loop_end = 88200
	add_child(_camera)
	var arguments := OS.get_cmdline_user_args()
	if arguments:
		await _load_level(arguments[0])
	else:
		_build_house()
	var least: Dictionary[String, float] = {}
	for turn in ROUNDS:
		for kind: String in ["silent", "Godot", "knell", "knell, HRTF"]:
			var cost := await _measure(kind)
			least[kind] = minf(least.get(kind, INF), cost)
	for kind: String in least.keys().slice(1):
		var cost := least[kind] - least["silent"]
		print("%s: %.0f us for 10 ms, %.2f of Godot's" % [kind, cost, cost / (least["Godot"] - least["silent"])])
	get_tree().quit()


func _process(delta: float) -> void:
	_time += delta
	for index in _movers.size():
		_movers[index].position = _places[index] + Vector3(cos(_time + index), 0, sin(_time + index)) * 1.5
	for index in _doors.size():
		_doors[index].rotation.y = 0.8 + 0.8 * sin(_time + index)
	if _places:
		_camera.position = _places[0] + Vector3(cos(_time * 0.7), 0, sin(_time * 0.7)) * 2.0


# Microseconds for each 10 ms.
func _measure(kind: String) -> float:
	var holder := Node3D.new()
	add_child(holder)
	var world := KnellWorld3D.new() if kind.begins_with("knell") else null
	if world:
		world.mode = KnellWorld3D.Mode.HRTF if "HRTF" in kind else KnellWorld3D.Mode.STEREO
		holder.add_child(world)
	elif kind == "Godot":
		AudioServer.add_bus()
		AudioServer.add_bus_effect(1, AudioEffectReverb.new())
	for index in VOICES:
		var mover: Node3D = ClassDB.instantiate(&"AudioStreamPlayer3D" if kind == "Godot" else &"Node3D")
		if world:
			mover.set_script(KnellPlayer3D)
		mover.position = _places[index]
		holder.add_child(mover)
		_movers.append(mover)
		if kind != "silent":
			mover.set("stream", _noise)
			mover.set("bus", AudioServer.get_bus_name(AudioServer.bus_count - 1))
			mover.call("play", randf())
	await get_tree().create_timer(1.0).timeout
	var before := world.get_stats() if world else {}
	var start := Vector3(_processor_usec(), Time.get_ticks_usec(), Engine.get_process_frames())
	await get_tree().create_timer(SECONDS).timeout
	var spent := Vector3(_processor_usec(), Time.get_ticks_usec(), Engine.get_process_frames()) - start
	var line := "  %s: %.0f us, at %.0f frames a second" % [kind, spent.x / spent.y * 1e4, spent.z / spent.y * 1e6]
	if world:
		var after := world.get_stats()
		line += ", %d mixed, %.0f rays a frame" % [after["mixed"], (after["rays"] - before["rays"]) / spent.z]
	print(line)
	_movers.clear()
	holder.free()
	await get_tree().create_timer(0.2).timeout
	AudioServer.bus_count = 1
	return spent.x / spent.y * 1e4


static func _processor_usec() -> float:
	var total := 0.0
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		var file := FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ)
		total += file.get_line().get_slice(" ", 0).to_float()
	return total / 1e3


func _build_house() -> void:
	for height: float in [-0.15, 3.15]:
		_add_box(StaticBody3D.new(), Vector3(4 * ROOM, 0.3, 4 * ROOM), Vector3(2 * ROOM, height, 2 * ROOM))
	for turn: Basis in [Basis(), Basis(Vector3.BACK, Vector3.UP, Vector3.RIGHT)]:
		for line in 5:
			for room in 4:
				var length := ROOM if line % 4 == 0 else ROOM - 1.2
				var middle := Vector3(room * ROOM + length / 2, 1.5, line * ROOM)
				_add_box(StaticBody3D.new(), turn * Vector3(length, 3, 0.3), turn * middle)
				if length < ROOM and room == line:
					middle.x += ROOM / 2
					_doors.append(_add_box(AnimatableBody3D.new(), turn * Vector3(1.2, 3, 0.05), turn * middle))
	for index in VOICES:
		var room := Vector3(1, 0, 1) if index == 0 else Vector3(randi() % 4, 0, randi() % 4)
		_places.append(room * ROOM + Vector3(randf_range(3, 5), 1.5, randf_range(3, 5)))


func _add_box(body: StaticBody3D, size: Vector3, at: Vector3) -> StaticBody3D:
	var shape := BoxShape3D.new()
	shape.size = size
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	add_child(body)
	return body


# The voices stand on the level's floors.
func _load_level(path: String) -> void:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	add_child(document.generate_scene(state))
	var bounds := AABB()
	var triangles := 0.0
	for visual: MeshInstance3D in find_children("*", "MeshInstance3D", true, false):
		visual.create_trimesh_collision()
		bounds = bounds.merge(visual.global_transform * visual.get_aabb())
		triangles += visual.mesh.get_faces().size() / 3.0
	print("%d triangles, %s m" % [triangles, bounds.size.round()])
	await get_tree().physics_frame
	while _places.size() < VOICES:
		var point := bounds.position + bounds.size * Vector3(randf(), randf(), randf())
		var ray := PhysicsRayQueryParameters3D.create(point, point + Vector3.DOWN * 4)
		var hit := get_world_3d().direct_space_state.intersect_ray(ray)
		if hit:
			var ground: Vector3 = hit["position"]
			_places.append(ground + Vector3.UP * 1.5)
