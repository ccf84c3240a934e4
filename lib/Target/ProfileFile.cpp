// Profiles as JSON. Only the name and the work-group limit are required, so that people can
// write one from a data sheet.
#include "clfold/Support/Json.h"
#include "clfold/Support/JsonValue.h"
#include "clfold/Target/Profile.h"

namespace clfold {
namespace {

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

/// What is unknown has no key.
template <class Member> void write(OrderedJson &object, const char *key, const Member &member) {
  object[key] = member;
}
void write(OrderedJson &object, const char *key, const std::string &text) {
  if (!text.empty())
    object[key] = text;
}
template <class Item>
void write(OrderedJson &object, const char *key, const std::optional<Item> &item) {
  if (item)
    object[key] = *item;
}

/// A definition reaches the parser, and a driver's text, so it can hold nothing but two words.
bool isPlainDefinition(std::string_view text) {
  auto isWord = [](std::string_view word) {
    return std::ranges::all_of(
        word, [](unsigned char c) { return c < 128 && (std::isalnum(c) || c == '_'); });
  };
  size_t equals = text.find('=');
  return equals != 0 && equals != std::string_view::npos && isWord(text.substr(0, equals)) &&
         !std::isdigit(text[0]) && isWord(text.substr(equals + 1));
}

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
  for (const std::string &macro : profile.vendorMacros)
    if (!isPlainDefinition(macro))
      object.at("macros").fail("'" + macro +
                               "' is not NAME=VALUE, with a name or number as the value");
  return profile;
}

} // namespace

std::string writeProfiles(const std::vector<Profile> &profiles,
                          const std::vector<std::string> &problems) {
  OrderedJson devices = OrderedJson::array();
  for (const Profile &profile : profiles) {
    OrderedJson &object = devices.emplace_back();
    forEachKey(profile, [&](const char *key, const auto &member) { write(object, key, member); });
  }
  return formatJson(
      OrderedJson{{"version", profileFileVersion}, {"devices", devices}, {"problems", problems}});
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
