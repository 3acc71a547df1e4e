#pragma once

#include "knell/contact.hpp"

namespace knell::bullet {

/// Where contacts go.
class ContactSink {
 public:
  virtual ~ContactSink() = default;
  /// Asked before the contact's bodies are filled in.
  virtual bool wants(const Contact& contact) const = 0;
  virtual void report(const Contact& contact) = 0;
};

}  // namespace knell::bullet
