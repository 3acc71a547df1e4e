#include "guard.hpp"

#include <exception>
#include <initializer_list>
#include <new>
#include <string_view>

namespace knell::c_api {
namespace {

thread_local std::string last_message;
thread_local const char* last_error = "";

knell_result remember(knell_result result, std::initializer_list<std::string_view> parts) noexcept {
  try {
    last_message.clear();
    for (const std::string_view part : parts) last_message += part;
    last_error = last_message.c_str();
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
  }
  return result;
}

}  // namespace

void refuse(std::string message) { throw Failure{KNELL_BAD_ARGUMENT, std::move(message)}; }

void refuse_null(const char* name) { refuse(std::string{name} + " is null"); }

void fail(std::string message) { throw Failure{KNELL_FAILED, std::move(message)}; }

int within(std::int64_t value, int low, int high, const char* name) {
  if (value < low || value > high) {
    refuse(std::string{name} + " is " + std::to_string(value) + ", not from " + std::to_string(low) + " to " +
           std::to_string(high));
  }
  return static_cast<int>(value);
}

knell_result report_exception(const char* function) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    // A failure's message is for the player and starts with its file; a refusal is for the programmer.
    if (failure.result == KNELL_FAILED) return remember(failure.result, {failure.message});
    return remember(failure.result, {function, ": ", failure.message});
  } catch (const std::bad_alloc&) {
    return remember(KNELL_OUT_OF_MEMORY, {function, ": out of memory"});
  } catch (const std::exception& error) {
    return remember(KNELL_FAILED, {function, ": ", error.what()});
  } catch (...) {
    return remember(KNELL_FAILED, {function, ": a callback threw an exception"});
  }
}

knell_result report_not_built(const char* function, const char* adapter) noexcept {
  return remember(KNELL_NOT_BUILT, {function, ": this library was built without the ", adapter, " adapter"});
}

}  // namespace knell::c_api

const char* knell_last_error() { return api::last_error; }
