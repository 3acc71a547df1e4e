class_name KnellPlayer3D
extends Node3D
## Plays a sound at its place, through the walls, doors and rooms of a [KnellWorld3D]. It has the properties and
## methods of [AudioStreamPlayer3D].

## The sound has played to its end. It is not emitted by [method stop].
signal finished
## One of a sound file's markers is about to be heard.
signal marker_reached(marker: String)
## A beat of a sound with a tempo is about to be heard. Both count from 0.
signal beat_reached(bar: int, beat: int)

enum AttenuationModel {
	ATTENUATION_INVERSE_DISTANCE, ATTENUATION_INVERSE_SQUARE_DISTANCE, ATTENUATION_LOGARITHMIC, ATTENUATION_DISABLED
}
enum DopplerTracking { DOPPLER_TRACKING_DISABLED, DOPPLER_TRACKING_IDLE_STEP, DOPPLER_TRACKING_PHYSICS_STEP }

const ATTENUATION_INVERSE_DISTANCE := AttenuationModel.ATTENUATION_INVERSE_DISTANCE
const ATTENUATION_INVERSE_SQUARE_DISTANCE := AttenuationModel.ATTENUATION_INVERSE_SQUARE_DISTANCE
const ATTENUATION_LOGARITHMIC := AttenuationModel.ATTENUATION_LOGARITHMIC
const ATTENUATION_DISABLED := AttenuationModel.ATTENUATION_DISABLED
const DOPPLER_TRACKING_DISABLED := DopplerTracking.DOPPLER_TRACKING_DISABLED
const DOPPLER_TRACKING_IDLE_STEP := DopplerTracking.DOPPLER_TRACKING_IDLE_STEP
const DOPPLER_TRACKING_PHYSICS_STEP := DopplerTracking.DOPPLER_TRACKING_PHYSICS_STEP
const _OWN_RANGE := 4  # The engine's model for a sound that sets its own.

## Any stream, a [KnellZzfx] among them.
@export var stream: AudioStream: set = set_stream, get = get_stream
## In place of [member stream]: a ZzFX line, or the path of a [code]*.sound.json[/code] or an audio file.
@export var sound := "": set = set_sound
@export_enum("Inverse", "Inverse Square", "Logarithmic", "Disabled") var attenuation_model := 0:
	set = set_attenuation_model
@export_range(-80, 80, 0.001, "suffix:dB") var volume_db := 0.0: set = set_volume_db, get = get_volume_db
@export_range(0.1, 100, 0.01, "or_greater") var unit_size := 10.0: set = set_unit_size
@export_range(-24, 6, 0.001, "suffix:dB") var max_db := 3.0: set = set_max_db
@export_range(0.01, 4, 0.01, "or_greater") var pitch_scale := 1.0: set = set_pitch_scale, get = get_pitch_scale
@export var autoplay := false: set = set_autoplay
@export var stream_paused := false: set = set_stream_paused, get = get_stream_paused
@export_range(0, 4096, 0.01, "or_greater", "suffix:m") var max_distance := 0.0: set = set_max_distance
@export_range(1, 64, 1, "or_greater") var max_polyphony := 1: set = set_max_polyphony
## The master stands for the world's bus.
@export var bus := &"Master": set = set_bus, get = get_bus

@export_group("Knell")
## Off for music and narration, which have no place.
@export var spatial := true
## One of knell's categories, such as [code]music[/code] or [code]voice[/code]. Empty takes the sound's own.
@export var category := ""
## What a [KnellOverlay] says when it plays. Empty takes the sound's own, or its name.
@export var caption := ""

@export_group("Emission Angle", "emission_angle_")
@export var emission_angle_enabled := false: set = set_emission_angle_enabled
@export_range(0.1, 90, 0.1, "degrees") var emission_angle_degrees := 45.0: set = set_emission_angle
@export_range(-80, 0, 0.1, "suffix:dB") var emission_angle_filter_attenuation_db := -12.0:
	set = set_emission_angle_filter_attenuation_db

@export_group("Doppler", "doppler_")
@export_enum("Disabled", "Idle", "Physics") var doppler_tracking := 0: set = set_doppler_tracking

# Kept, so that scenes and scripts load and can go back. knell's own air, rooms and panning stand in for them.
@export_storage var attenuation_filter_cutoff_hz := 5000.0
@export_storage var attenuation_filter_db := -24.0
@export_storage var panning_strength := 1.0
@export_storage var area_mask := 1
@export_storage var playback_type := 0

var playing: bool: set = set_playing, get = is_playing
var volume_linear: float: set = set_volume_linear, get = get_volume_linear

var _world: KnellWorld3D  # The one that its voices are in.
var _voices: Array[int] = []  # Oldest first.
var _source: RefCounted  # Of the newest.
var _parameters: Dictionary[String, float] = {}


static func _model_for(source: RefCounted, model: int) -> int:
	var data := source as KnellSoundData
	return _OWN_RANGE if data and data.has_range() else model


func play(from_position := 0.0) -> void:
	if not is_inside_tree():
		push_warning("knell: %s cannot play outside the scene tree" % name)
		return
	var world := KnellWorld3D.of(self) if stream or sound else null
	var source := world._loader.source_of(_chosen(), from_position) if world else null
	if not source:
		return
	var most := max_polyphony if world == _world else 1
	while _voices.size() >= maxi(most, 1):
		_stop_oldest(0.0)
	_world = world
	_source = source
	stream_paused = false
	var options := _levels()
	options.merge({
		"offset": from_position, "spatial": spatial, "position": global_position, "caption": caption,
		"category": world._buses.category_on(_category(), bus), "doppler": doppler_tracking != 0,
		"body": world._colliders.body_at(global_position, self),
	})
	var voice := world._play(source, options, self)
	if voice:
		_voices.append(voice)
		for parameter in _parameters:
			world._engine.set_parameter(voice, parameter, _parameters[parameter], 0.0)
		_apply_pause()


## Fades out over [param fade] seconds.
func stop(fade := 0.0) -> void:
	while _voices:
		_stop_oldest(fade)
	_source = null


## Ends the sound's repeats and loops, plays what is left, and starts its release layers.
func release() -> void:
	for voice in _voices:
		_world._engine.release(voice)


func seek(to_position: float) -> void:
	if has_stream_playback():
		get_stream_playback().seek(to_position)
	elif _voices:
		_world._engine.seek_voice(_voices[-1], to_position)


func get_playback_position() -> float:
	if has_stream_playback():
		return get_stream_playback().get_playback_position()
	return _world._engine.position(_voices[-1]) if _voices else 0.0


## True while it plays a stream that is made as it goes, such as a generator or interactive music.
func has_stream_playback() -> bool:
	return not _voices.is_empty() and _source is AudioStreamPlayback


func get_stream_playback() -> AudioStreamPlayback:
	return _source as AudioStreamPlayback


## Moves a parameter for this player alone, now and in later plays.
func set_parameter(parameter: String, value: float, seconds := 0.0) -> void:
	_parameters[parameter] = value
	for voice in _voices:
		_world._engine.set_parameter(voice, parameter, value, seconds)


## One sentence that names what takes most from the sound, for when it cannot be heard.
func why() -> String:
	return _world._engine.why(_voices[-1]) if _voices else "it is not playing"


func is_playing() -> bool:
	return not _voices.is_empty() and not stream_paused


func set_playing(value: bool) -> void:
	if value:
		play()
	else:
		stop()


func set_stream(value: AudioStream) -> void:
	stop()
	stream = value


func set_sound(value: String) -> void:
	stop()
	sound = value


func set_stream_paused(value: bool) -> void:
	stream_paused = value
	_apply_pause()


func set_attenuation_model(value: int) -> void:
	attenuation_model = value
	_adjust()


func set_volume_db(value: float) -> void:
	volume_db = value
	_adjust()


func set_unit_size(value: float) -> void:
	unit_size = value
	_adjust()


func set_max_db(value: float) -> void:
	max_db = value
	_adjust()


func set_pitch_scale(value: float) -> void:
	pitch_scale = value
	_adjust()


func set_max_distance(value: float) -> void:
	max_distance = value
	_adjust()


func set_emission_angle_enabled(value: bool) -> void:
	emission_angle_enabled = value
	_adjust()


func set_emission_angle(value: float) -> void:
	emission_angle_degrees = value
	_adjust()


func set_emission_angle_filter_attenuation_db(value: float) -> void:
	emission_angle_filter_attenuation_db = value
	_adjust()


func set_autoplay(value: bool) -> void:
	autoplay = value


func set_max_polyphony(value: int) -> void:
	max_polyphony = value


func set_bus(value: StringName) -> void:
	bus = value


func set_doppler_tracking(value: int) -> void:
	doppler_tracking = value


func set_volume_linear(value: float) -> void:
	volume_db = linear_to_db(value)


func get_volume_linear() -> float:
	return db_to_linear(volume_db)


func get_stream() -> AudioStream:
	return stream


func get_volume_db() -> float:
	return volume_db


func get_pitch_scale() -> float:
	return pitch_scale


func get_stream_paused() -> bool:
	return stream_paused


func get_bus() -> StringName:
	return bus


# Unlike _ready, this also runs when a script that extends the node has one of its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			_prepare.call_deferred()  # After a world that a script adds in its own _ready.
		NOTIFICATION_ENTER_TREE, NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED:
			_adjust()
			_apply_pause()
		NOTIFICATION_EXIT_TREE:
			for voice in _voices:
				_world._engine.adjust(voice, _levels().merged({"node": 0}, true))
				_world._engine.set_voice_paused(voice, true)
		NOTIFICATION_PREDELETE:
			stop()


func _prepare() -> void:
	var world := KnellWorld3D._find(self)
	if autoplay and is_inside_tree() and _voices.is_empty():
		play()
	elif world and (stream or sound):
		world._loader.data_of(_chosen())


func _chosen() -> Variant:
	if sound:
		return sound
	return stream


func _category() -> String:
	var decider: Node = self
	while decider.process_mode == PROCESS_MODE_INHERIT and decider.get_parent():
		decider = decider.get_parent()
	var own := category if category else KnellWorld3D.Loader.category_of(_source)
	# Pausing spares only this category.
	var plays_in_pause := decider.process_mode in [PROCESS_MODE_ALWAYS, PROCESS_MODE_WHEN_PAUSED]
	return "ui/" + own if plays_in_pause and own != "ui" else own


func _levels() -> Dictionary:
	return {
		"node": get_instance_id() if spatial and is_inside_tree() else 0,
		"model": _model_for(_source, attenuation_model) if spatial else _OWN_RANGE,
		"volume_db": volume_db, "pitch": pitch_scale, "unit_size": unit_size, "max_db": max_db,
		"max_distance": max_distance, "cone_degrees": 2 * emission_angle_degrees if emission_angle_enabled else 0.0,
		"cone_db": emission_angle_filter_attenuation_db,
	}


func _adjust() -> void:
	for voice in _voices:
		_world._engine.adjust(voice, _levels())


func _apply_pause() -> void:
	for voice in _voices:
		_world._engine.set_voice_paused(voice, stream_paused or not is_inside_tree() or not can_process())


func _stop_oldest(fade: float) -> void:
	var voice: int = _voices.pop_front()
	_world._players.erase(voice)
	_world._engine.stop_voice(voice, fade)


func _lose_world() -> void:
	_voices.clear()
	_source = null
	_world = null


func _on_marker(event: Array) -> void:
	if event[1]:
		marker_reached.emit(event[2])
	else:
		beat_reached.emit(event[3], event[4])


func _on_ended(voice: int) -> void:
	_voices.erase(voice)
	finished.emit()
