class_name KnellWorld3D
extends Node3D
## Makes a scene heard through knell. Its colliders are the walls, its rigid bodies make noise, and its camera or
## [AudioListener3D] is the listener. Put one anywhere in the scene, or in an autoload.

enum Mode { STEREO, MONO, BINAURAL, HRTF }

const Buses := preload("buses.gd")
const Colliders := preload("colliders.gd")
const Loader := preload("loader.gd")
const Materials := preload("materials.gd")
const PathLines := preload("path_lines.gd")

## The world that entered the tree last, or null.
static var current: KnellWorld3D:
	get:
		return null if _worlds.is_empty() else _worlds.back()

static var _worlds: Array[KnellWorld3D] = []
static var _has_missed_world := false

## The bus for collisions, footsteps, one-shots, and players whose own bus is the master.
@export var bus := &"Master":
	set(value):
		bus = value
		_apply_options()
## HRTF and Binaural are for headphones.
@export var mode := Mode.STEREO:
	set(value):
		mode = value
		_apply_options()
## A [code]*.mix.json[/code] with categories, ducking and materials. It is read as the world enters the tree.
@export_file_path("*.json") var mix := ""

@export_group("Acoustics")
## Walls muffle sounds, which also come round through doors.
@export var occlusion := true:
	set(value):
		occlusion = value
		_apply_options()
## Rooms ring by their size and materials.
@export var reverb := true:
	set(value):
		reverb = value
		_apply_options()
## The collision layers whose bodies are walls.
@export_flags_3d_physics var wall_mask := 0xFFFFFFFF
## The most rays in a frame.
@export_range(64, 8192, 1, "exp") var ray_budget := 1024:
	set(value):
		ray_budget = value
		_apply_options()
## Draws how each sound reaches the listener, while the game runs.
@export var show_paths := false

@export_group("Impacts")
## The collision layers whose rigid bodies make noise.
@export_flags_3d_physics var impact_mask := 0xFFFFFFFF
## Impacts are at full level within this, and 6 dB quieter at each doubling of it.
@export_range(0.1, 100, 0.1, "suffix:m") var impact_unit_size := 3.0:
	set(value):
		impact_unit_size = value
		_apply_options()

# These are for the add-on's own scripts, and are null outside the tree.
var _engine: KnellEngine
var _loader: Loader
var _colliders: Colliders
var _buses: Buses

var _players: Dictionary[int, KnellPlayer3D] = {}  # By voice.
var _parameters: Dictionary[String, float] = {}
var _volumes: Dictionary[String, float] = {}
var _paths: PathLines
var _is_paused := false


## The world that [param node] is heard in. With none, it warns once and returns null.
static func of(node: Node) -> KnellWorld3D:
	var found := _find(node)
	if not found and not _has_missed_world:
		_has_missed_world = true
		push_warning("knell: the scene has no KnellWorld3D, so %s is silent. Add one." % (node.name if node else &"a sound"))
	return found


## Plays an [AudioStream], a ZzFX line or a sound file once at a point, with no node.
static func play_at(sound: Variant, point: Vector3, volume_db := 0.0, pitch_scale := 1.0, unit_size := 10.0) -> void:
	var world := of(null)
	var source := world._loader.source_of(sound, 0.0) if world else null
	if not source:
		return
	var options := {
		"spatial": true, "position": point, "volume_db": volume_db, "pitch": pitch_scale, "unit_size": unit_size,
		"max_db": 3.0, "model": KnellPlayer3D._model_for(source, 0), "category": Loader.category_of(source),
	}
	world._engine.release(world._play(source, options, null))  # A loop would have no one to stop it.


static func _find(node: Node) -> KnellWorld3D:
	if node and node.is_inside_tree():
		var space := node.get_viewport().find_world_3d()
		for index in range(_worlds.size() - 1, -1, -1):
			if _worlds[index].get_world_3d() == space:
				return _worlds[index]
	return current


## Moves a parameter, which the curves of all sounds and categories follow, to [param value] over [param seconds].
func set_parameter(parameter: String, value: float, seconds := 0.0) -> void:
	_parameters[parameter] = value
	if _engine:
		_engine.set_parameter(0, parameter, value, seconds)


## Fades one of knell's categories, such as [code]impacts[/code] or [code]footsteps[/code].
func set_category_volume_db(category: String, volume_db: float, seconds := 0.0) -> void:
	_volumes[category] = db_to_linear(volume_db)
	if _engine:
		_engine.set_volume(category, _volumes[category], seconds)


## How a character at [param hearer] would hear a noise at [param point], with nothing playing. The keys are
## [code]gain_db[/code] (against the noise 1 m away in the open), [code]direction[/code] (towards the door, if that is
## the way), [code]distance[/code] and [code]muffled[/code]. The bodies of both nodes muffle nothing.
func hear(point: Vector3, hearer: Node3D, maker: Node = null) -> Dictionary:
	if not _engine or not hearer or not hearer.is_inside_tree():
		push_warning("knell: hear() needs the world and the hearer in the scene tree")
		return {"gain_db": -200.0, "direction": Vector3.ZERO, "distance": INF, "muffled": false}
	_colliders.read_waiting()
	var ears := hearer.global_position
	return _engine.hear(point, _colliders.body_at(point, maker), ears, _colliders.body_at(ears, hearer))


## Reads a body, CSG shape or [GridMap] again in this frame. Any change to its shapes is otherwise noticed in turn.
func refresh(collider: Node3D) -> void:
	if _colliders:
		_colliders.refresh(collider)


## Counts of voices ([code]playing[/code], [code]mixed[/code], [code]started[/code]) and of [code]rays[/code].
func get_stats() -> Dictionary:
	return _engine.stats() if _engine else {}


func _enter_tree() -> void:
	_worlds.append(self)
	_has_missed_world = false
	_is_paused = false
	KnellEngine.set_rate(int(AudioServer.get_mix_rate()))
	_engine = KnellEngine.new()
	_loader = Loader.new(_engine)
	if mix:
		_loader.report(_engine.load_mix(_loader, ResourceUID.ensure_path(mix)))
	_colliders = Colliders.new(self, _engine, Materials.new(_engine, _loader))
	_buses = Buses.new(_engine, _loader, bus, _update)
	_apply_options()
	add_child(_buses, false, INTERNAL_MODE_BACK)
	for parameter in _parameters:
		_engine.set_parameter(0, parameter, _parameters[parameter], 0.0)
	for category in _volumes:
		_engine.set_volume(category, _volumes[category], 0.0)
	_place_listener()


func _exit_tree() -> void:
	_worlds.erase(self)
	_colliders.close()
	_buses.stop()
	_engine.close()
	remove_child(_buses)
	_buses.queue_free()
	var orphans := _players.duplicate()
	_players.clear()
	_engine = null
	_loader = null
	_colliders = null
	_buses = null
	for player: KnellPlayer3D in orphans.values():
		player._lose_world()


func _physics_process(delta: float) -> void:
	_colliders.report_contacts(delta)


func _update(seconds: float) -> void:
	if _is_paused == can_process():
		_is_paused = not _is_paused
		_engine.set_paused(_is_paused)
	_colliders.update()
	_place_listener()
	var ended: Array = _engine.update(seconds)
	if show_paths and not _paths:
		_paths = PathLines.new()
		add_child(_paths, false, INTERNAL_MODE_BACK)
	if _paths:
		_paths.show_lines(_engine.debug_lines() if show_paths else [])
	# A signal's handler may take this world out of the tree, so these come last.
	for event: Array in _engine.markers():
		if _players.has(event[0]):
			_players[event[0]]._on_marker(event)
	for voice: int in ended:
		var player: KnellPlayer3D = _players.get(voice)
		_players.erase(voice)
		if player:
			player._on_ended(voice)


func _apply_options() -> void:
	if _buses:
		_buses.outputs[0].bus = bus
		var mode_name: String = Mode.find_key(mode)
		_engine.set_options({
			"mode": mode_name, "occlusion": occlusion, "reverb": reverb, "ray_budget": ray_budget,
			"impact_unit_size": impact_unit_size,
		})


func _place_listener() -> void:
	var ears := _colliders.listeners()
	for index in ears.size():
		var own := ears[index]
		_engine.set_listener(index, ears.size(), own.global_transform, _colliders.body_at(own.global_position, own))


func _play(source: RefCounted, options: Dictionary, player: KnellPlayer3D) -> int:
	var voice: int = _engine.play(source, options)
	if voice and player:
		_players[voice] = player
	return voice
