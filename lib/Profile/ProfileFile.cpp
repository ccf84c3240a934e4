// Profiles as JSON. Only the name and the work-group limit are required, so that people can
// write one from a data sheet.
#include "clfold/Launch/JsonValue.h"
#include "clfold/Profile/Profile.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"

namespace clfold {
namespace {

namespace json = llvm::json;

/// Visits every key with the member that it holds.
template <class AnyProfile, class Visit> void forEachKey(AnyProfile &profile, Visit visit) {
  auto &device = profile.device;
  visit("id", profile.id);
  visit("name", device.name);
  visit("type", device.type);
  visit("platform", device.platform);
  visit("platform_version", device.platformVersion);
  visit("device_version", device.version);
  visit("language_version", device.languageVersion);
  visit("driver_version", device.driverVersion);
  visit("architecture", device.architecture);
  visit("max_work_group_size", device.maxWorkGroupSize);
  visit("barrier_work_group_size", profile.barrierGroupItems);
  visit("max_work_item_sizes", device.maxWorkItemSizes);
  visit("compute_units", device.computeUnits);
  visit("local_memory_bytes", device.localMemoryBytes);
  visit("constant_memory_bytes", device.constantMemoryBytes);
  visit("address_bits", device.addressBits);
  visit("images", device.hasImages);
  visit("sub_group_sizes", device.subGroupSizes);
  visit("popcount_spellings", profile.popcountSpellings);
  visit("hardware_popcount", profile.hasHardwarePopcount);
  visit("extensions", device.extensions);
  visit("features", device.features);
  visit("macros", profile.vendorMacros);
  visit("note", profile.note);
  visit("sources", profile.sources);
}

void read(const JsonValue &value, std::string &text) { text = value.string(); }
void read(const JsonValue &value, bool &flag) { flag = value.boolean(); }
void read(const JsonValue &value, uint64_t &number) { number = value.unsignedInteger(); }
template <class Item> void read(const JsonValue &value, std::vector<Item> &items) {
  for (const JsonValue &element : value.elements())
    read(element, items.emplace_back());
}
template <class Item> void read(const JsonValue &value, std::optional<Item> &item) {
  read(value, item.emplace());
}

json::Value written(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}
json::Value written(bool flag) { return flag; }
json::Value written(uint64_t number) { return number; }
template <class Item> json::Value written(const std::vector<Item> &items) {
  json::Array array;
  for (const Item &item : items)
    array.push_back(written(item));
  return array;
}
template <class Item> json::Value written(const std::optional<Item> &item) {
  return written(*item);
}

template <class Member> bool isKnown(const Member &) { return true; }
bool isKnown(const std::string &text) { return !text.empty(); }
template <class Item> bool isKnown(const std::optional<Item> &item) { return item.has_value(); }

Profile readProfile(const JsonValue &object) {
  Profile profile;
  std::vector<std::string_view> keys;
  forEachKey(profile, [&](const char *key, auto &member) {
    keys.emplace_back(key);
    if (std::optional<JsonValue> value = object.find(key))
      read(*value, member);
  });
  object.allowKeys(keys);
  object.at("name");
  object.at("max_work_group_size").unsignedInteger(1);
  if (profile.barrierGroupItems)
    object.at("barrier_work_group_size").unsignedInteger(1);
  for (const JsonValue &extent : profile.device.maxWorkItemSizes.empty()
                                     ? std::vector<JsonValue>()
                                     : object.at("max_work_item_sizes").elements())
    extent.unsignedInteger(1);
  static const llvm::Regex definition("^[A-Za-z_][A-Za-z_0-9]*=[A-Za-z_0-9]*$");
  for (const std::string &macro : profile.vendorMacros)
    if (!definition.match(macro))
      object.at("macros").fail("'" + macro +
                               "' is not NAME=VALUE, with a name or number as the value");
  return profile;
}

} // namespace

std::string writeProfiles(const std::vector<Profile> &profiles,
                          const std::vector<std::string> &problems) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 2);
  out.object([&] {
    out.attribute("version", profileFileVersion);
    out.attributeArray("devices", [&] {
      for (const Profile &profile : profiles)
        out.object([&] {
          forEachKey(profile, [&](const char *key, const auto &member) {
            if (isKnown(member))
              out.attribute(key, written(member));
          });
        });
    });
    out.attribute("problems", written(problems));
  });
  return text + "\n";
}

std::vector<Profile> parseProfiles(std::string_view text, const std::string &origin) {
  JsonValue document = JsonValue::parse(text, origin);
  document.requireVersion(profileFileVersion);
  document.allowKeys({"version", "devices", "problems"});
  std::vector<Profile> profiles;
  for (const JsonValue &device : document.at("devices").elements())
    profiles.push_back(readProfile(device));
  return profiles;
}

} // namespace clfold
